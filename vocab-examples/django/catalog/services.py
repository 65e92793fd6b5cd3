from django.db.models import F

from .models import Book


def take_copy(book_id: int) -> bool:
    return bool(Book.objects.filter(pk=book_id, copies__gt=0).update(copies=F("copies") - 1))
