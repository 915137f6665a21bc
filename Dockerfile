# The self-hosted GitHub App. docs/server.md says how to run it.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS build
# Debian drops old versions from its archive, so pinning one would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY requirements/server.txt requirements/
RUN python3 -m venv /opt/reviewbot \
    && /opt/reviewbot/bin/pip install --no-cache-dir --require-hashes --requirement requirements/server.txt
COPY pyproject.toml README.md LICENSE ./
COPY reviewbot reviewbot
RUN /opt/reviewbot/bin/pip install --no-cache-dir --no-deps . \
    && HF_HOME=/opt/models /opt/reviewbot/bin/python -I -c \
        "from reviewbot.config import Settings; from reviewbot.reviewing.rank.model_files import get_model; get_model(Settings().embedding_model)" \
    && chmod -R a+rX /opt/models

FROM ${BASE_IMAGE}
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git python3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 reviewbot \
    && useradd --uid 10001 --gid 10001 --home-dir /data --no-create-home --shell /usr/sbin/nologin reviewbot \
    && install --directory --owner reviewbot --group reviewbot --mode 0700 /data
COPY --from=build /opt /opt
ENV PATH=/opt/reviewbot/bin:$PATH \
    HF_HOME=/opt/models \
    REVIEWBOT_DATA_DIR=/data \
    REVIEWBOT_CACHE_DIR=/data/cache \
    REVIEWBOT_LISTEN_HOST=0.0.0.0 \
    REVIEWBOT_LISTEN_PORT=8000
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-I", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['REVIEWBOT_LISTEN_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
# tini reaps the processes that a killed review leaves behind.
ENTRYPOINT ["tini", "--", "reviewbot"]
CMD ["serve"]
