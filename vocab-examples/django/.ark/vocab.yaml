# A Django project: apps that meet only through services, and views that all ask for a login.
concepts:
  models:
    title: Database models
    locators: ["subtypes+(external django.db.models.Model)"]
  views:
    locators: ["function * in */views.py"]
    drift: members

rules:
  layering:
    layers: ["*/views.py", "*/services.py", "*/models.py"]
  books-are-private:
    only: { from: catalog/, to: catalog/models.py }
    because: Other apps go through catalog.services.
  apps-have-no-cycle:
    acyclic: <App>/*.py
  models-know-no-http:
    forbid: { from: "*/models.py", to: 'package "django.http"', indirect: true }
  login-required:
    empty: "@views - decorated(external login_required)"
  env-in-settings:
    empty: refs(external os.environ | external os.getenv) - config/settings.py
