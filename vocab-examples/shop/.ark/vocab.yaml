# A layered TypeScript app. The baseline beside this file accepts its old violations.
concepts:
  domain: { locators: [src/domain/], drift: off }
  app: { locators: [src/app/], drift: off }
  infra: { locators: [src/infra/], drift: off }
  ui: { locators: [src/ui/], drift: off }
  ports:
    title: What the domain asks of the outside world
    locators:
      - { kind: symbol, query: "interface *", in: src/domain/ports.ts }
      - { kind: symbol, query: "method *", in: src/domain/ports.ts }
  repositories:
    title: Where orders are kept
    locators:
      - { kind: query, query: "subtypes+(OrderRepository) - test_files()" }

rules:
  layering:
    layers: ["@ui | @infra", "@app", "@domain"]
  domain-is-pure:
    forbid: { from: "@domain", to: 'package "pg" | package "react" | external fetch' }
    because: The domain runs in the browser and on the server.
  sql-in-repositories:
    only: { from: "files(@repositories)", to: 'package "pg"' }
  no-cycles:
    acyclic: src/
  audited:
    require: { from: "method * in class *Service", to: audit }
    because: Each movement of money leaves a record.
  placed:
    covered: { from: "src/ - src/main.tsx", by: "@ui | @app | @infra | @domain" }
  env-in-config:
    empty: "refs(external process.env) - src/infra/config.ts"
    because: Settings are validated in one place.
