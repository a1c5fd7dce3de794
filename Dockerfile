FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /out/weft .
RUN mkdir /out/data /out/config

# This base holds CA certificates, time zones and /tmp, and no shell.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/weft /usr/local/bin/weft
COPY --from=build /out/config /config
COPY --from=build --chown=65532:65532 /out/data /data
# There is no VOLUME line, because the nameless volume that it makes is left
# behind by the next container. REQUIRE_VOLUME insists on a real one, or on Redis.
ENV DATA_DIR=/data REQUIRE_VOLUME=true CONFIG_DIR=/config HTTP_ADDR=:8080
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["weft"]
