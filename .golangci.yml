version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
