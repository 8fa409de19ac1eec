version: 2
project_name: crdpolicy

builds:
  - main: ./cmd/crdpolicy
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, NOTICE*, README.md, docs/crdpolicy.schema.json]

checksum:
  name_template: checksums.txt

release:
  github:
    owner: crdpolicy
    name: crdpolicy
