<?php

namespace App\Http\Controllers;

use App\Actions\PayInvoice;
use App\Models\Invoice;
use Illuminate\Support\Facades\Gate;

class InvoiceController
{
    public function show(Invoice $invoice): Invoice
    {
        Gate::authorize('view', $invoice);

        return $invoice;
    }

    public function pay(Invoice $invoice, PayInvoice $action): Invoice
    {
        Gate::authorize('update', $invoice);
        $action->handle($invoice);

        return $invoice;
    }
}
