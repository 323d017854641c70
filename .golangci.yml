version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    rules:
      - linters: [forbidigo]
        path: _test\.go$|^bench/
  settings:
    forbidigo:
      forbid:
        - pattern: ^math\.(A?([Ss]in|[Cc]os|[Tt]an)h?|Sincos|Atan2|Exp.*|Log(2|10|1p)?|Pow|Cbrt|Hypot|Erf.*|Gamma|Lgamma|[JY][01n])$|^cmplx\.|\.(Norm|Exp)Float64$
          msg: its last bit differs between machines; use internal/portable
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
