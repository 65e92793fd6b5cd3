import os

SECRET_KEY = os.environ["SECRET_KEY"]
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "catalog", "loans"]
ROOT_URLCONF = "config.urls"
