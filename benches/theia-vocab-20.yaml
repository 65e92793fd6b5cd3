# Twenty rules of every kind. Copy this to .ark/vocab.yaml in the corpus, and run `ark accept`.
# Each path starts with `**/`, so the file also fits copies of Theia under theia0/, theia1/ and so on.
concepts:
  common: { locators: ["**/common/**"], drift: off }
  browser: { locators: ["**/browser/**"], drift: off }
  node: { locators: ["**/node/**"], drift: off }
  electron: { locators: ["**/electron-*/**"], drift: off }
  command-contributions: subtypes+(interface CommandContribution)
  servers: interface *Server in @common

rules:
  common-runs-anywhere:
    forbid: { from: "@common", to: "@browser | @node" }
  browser-has-no-node:
    forbid: { from: "@browser", to: '@node | package "fs" | package "child_process"', allow_types: true }
  node-has-no-browser:
    forbid: { from: "@node", to: "@browser" }
  electron-is-optional:
    forbid: { from: "@common | @browser | @node", to: "@electron" }
  node-never-loads-react:
    forbid: { from: "@node", to: 'package "react"', indirect: true, allow_types: true }
  common-has-no-dom:
    forbid: { from: "@common", to: "external document | external localStorage" }
  package-layers:
    layers:
      - "**/packages/plugin-ext/**"
      - "**/packages/debug/**"
      - "**/packages/task/**"
      - "**/packages/terminal/**"
      - "**/packages/workspace/**"
      - "**/packages/filesystem/**"
      - "**/packages/core/**"
  plugin-layers:
    layers: ["**/plugin-ext/src/hosted/**", "**/plugin-ext/src/main/**", "**/plugin-ext/src/common/**"]
  views-stand-alone:
    independent: ["**/packages/scm/**", "**/packages/navigator/**", "**/packages/preferences/**"]
  platforms-stand-alone:
    independent: "**/packages/filesystem/src/<Platform>/**"
  express-in-backends:
    only: { from: "@node | @electron", to: 'package "express"' }
  registry-in-frontends:
    only: { from: "@browser | @electron", to: class KeybindingRegistry }
  no-file-cycles:
    acyclic: "**/packages/*/src/**"
  no-package-cycles:
    acyclic: "**/packages/<Package>/src/**"
  commands-are-registered:
    require: { from: "method registerCommands in @command-contributions", to: CommandRegistry.registerCommand }
  widgets-draw-themselves:
    require: { from: "method init in class *Widget", to: method update }
    severity: warning
  code-has-a-platform:
    covered: { from: "**/packages/*/src/**", by: "@common | @browser | @node | @electron" }
  widgets-in-frontends:
    covered: { from: class *Widget, by: "@browser" }
  env-in-backends:
    empty: refs(external process.env) - @node - @electron
  no-giant-classes:
    empty: "?- Class in {class *}, lines(Class, Lines), Lines > 1500."
