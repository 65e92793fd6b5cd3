from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from .services import lend


@login_required
@require_POST
def borrow(request: HttpRequest, book_id: int) -> HttpResponse:
    return HttpResponse(status=201 if lend(book_id, request.user.pk) else 409)
