from django.urls import path

from loans import views

urlpatterns = [path("books/<int:book_id>/loan", views.borrow)]
