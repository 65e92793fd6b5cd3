# Theia's own rule of code organisation. Copy this to .ark/vocab.yaml in the corpus, and run `ark accept`.
rules:
  common-runs-anywhere:
    forbid: { from: "**/common/**", to: "**/browser/** | **/node/**" }
    because: Common code runs in the browser and in Node.js.
