#!/bin/sh
# Lints and type-checks the pages, then drives them in a browser.
# Usage: check.sh CPKIT. It needs Node.js 20, and Chromium on PATH or in $CHROMIUM.
set -eu
CPKIT=$(realpath "${1:?usage: check.sh CPKIT}")
export CPKIT
cd "$(dirname "$0")"
npm ci --no-audit --no-fund
npm run lint
npm test
