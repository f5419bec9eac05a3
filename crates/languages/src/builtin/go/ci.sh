# needs: go:golang-go
[ -z "$(gofmt -l .)" ] || { gofmt -d .; exit 1; }
