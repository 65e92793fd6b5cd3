<?php

namespace App\Actions;

use App\Models\Invoice;
use Illuminate\Support\Facades\DB;

class PayInvoice
{
    public function handle(Invoice $invoice): void
    {
        DB::transaction(fn () => $invoice->markPaid(), config('billing.attempts'));
    }
}
