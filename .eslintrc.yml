root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
# A page's scripts are joined into one, so they share their top-level names.
rules:
  no-unused-vars: [error, {vars: local}]
  no-undef: off
