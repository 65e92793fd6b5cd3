from django.db import models


class Loan(models.Model):
    book = models.ForeignKey("catalog.Book", on_delete=models.PROTECT)
    reader = models.ForeignKey("auth.User", on_delete=models.PROTECT)
