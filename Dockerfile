FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /crdpolicy ./cmd/crdpolicy

# CI systems need a shell in the image, and `diff` needs git to read a revision.
FROM alpine:3.22
RUN apk add --no-cache git && git config --system --add safe.directory /src
COPY --from=build /crdpolicy /usr/local/bin/crdpolicy
USER 65532:65532
WORKDIR /src
ENTRYPOINT ["crdpolicy"]
