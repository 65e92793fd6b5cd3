from catalog.services import take_copy

from .models import Loan


def lend(book_id: int, reader_id: int) -> Loan | None:
    if not take_copy(book_id):
        return None
    return Loan.objects.create(book_id=book_id, reader_id=reader_id)
