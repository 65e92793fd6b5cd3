<?php

namespace App\Models;

use Illuminate\Database\Eloquent\Model;

class Invoice extends Model
{
    public function markPaid(): void
    {
        $this->update(['paid_at' => now()]);
    }
}
