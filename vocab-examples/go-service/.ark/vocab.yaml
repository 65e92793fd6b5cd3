# A Go service: a core that declares its ports, and adapters that only main puts together.
concepts:
  stores:
    title: What satisfies the core's Store
    locators: ["subtypes(interface Store) - test_files()"]

rules:
  layering:
    layers: [cmd/, internal/adapters/, internal/core/]
  adapters-stand-alone:
    independent: internal/adapters/<Adapter>/
  core-is-pure:
    forbid: { from: internal/core/, to: 'package "net/http" | package "database/sql"' }
  stores-are-adapters:
    covered: { from: "@stores", by: internal/adapters/ }
  only-main-exits:
    only: { from: cmd/, to: external os.Exit | external log.Fatal* }
    because: Everything else returns its errors.
