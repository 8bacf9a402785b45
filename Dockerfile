# The tests pass a BASE of their own. The default is a stage because Dependabot updates FROM lines, not ARGs.
ARG BASE=official

FROM python:3.13-slim-bookworm@sha256:a5a7017efc5969e00ae2b91c8eb0631049a569652aa4ffc4501769049ae45c72 AS python

# The slim image has no git or curl, and apt would install whichever versions are current. This one has both, and the
# libraries that Python needs: the full Python image is built on it. Keep the two on the same Debian release.
FROM buildpack-deps:bookworm-scm@sha256:8ea58fbc817960cd62d512044956ff00cb94865e549eeec32c12139413262004 AS official
COPY --from=python /usr/local /usr/local
RUN ldconfig

FROM ${BASE}
ARG SENSORLOOP_WITH_MODEL=true
COPY . /opt/sensorloop
# The import compiles what every run needs, which the user below could not save.
RUN bash /opt/sensorloop/launch/install.sh /opt/venv \
    && /opt/venv/bin/python -I -c 'import sensorloop.cli.run' \
    && chmod -R a+rX /opt/sensorloop

# The Action passes the runner's own uid, which has no account or home here.
USER 65534:65534
ENV HOME=/tmp LANG=C.UTF-8
WORKDIR /tmp
ENTRYPOINT ["/opt/venv/bin/entrypoint"]
