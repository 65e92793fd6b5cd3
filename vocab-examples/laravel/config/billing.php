<?php

return ['attempts' => (int) env('BILLING_ATTEMPTS', 3)];
