# A Laravel app: thin controllers, actions that do the work, and models that know nothing of HTTP.
concepts:
  controllers:
    locators: [class *Controller in app/Http/Controllers/]
    drift: off
  models:
    title: Eloquent models
    locators: ['subtypes+(external Illuminate\Database\Eloquent\Model)']

rules:
  layering:
    layers: [routes/, app/Http/, app/Actions/, app/Models/]
  no-sql-in-controllers:
    forbid: { from: app/Http/, to: 'external Illuminate\Support\Facades\DB' }
    because: Queries and transactions belong in actions.
  authorised:
    require: { from: public method * in @controllers, to: external Gate::authorize }
    because: Each endpoint asks a policy first.
  models-in-their-folder:
    covered: { from: "@models", by: app/Models/ }
  env-in-config:
    empty: refs(external env) - config/
    because: Once the configuration is cached, env() no longer sees .env.
  no-debugging:
    empty: refs(external dd | external dump)
