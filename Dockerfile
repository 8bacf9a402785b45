# The tests pass a BASE of their own. The default is a stage because Dependabot updates FROM lines, not ARGs.
ARG BASE=official

# Not the slim image: it has no git, and apt would install whichever version is current.
FROM python:3.13-bookworm@sha256:073ffebb96ae4d0ed73ccad59f08c47bd84af8a79f5258130f8458ac50ad9ff4 AS official

FROM ${BASE}
COPY . /opt/sensorloop
RUN bash /opt/sensorloop/launch/install.sh /opt/venv && chmod -R a+rX /opt/sensorloop

# The Action passes the runner's own uid, which has no account or home here.
USER 65534:65534
ENV HOME=/tmp LANG=C.UTF-8
WORKDIR /tmp
ENTRYPOINT ["/opt/venv/bin/python", "-I", "-u", "/opt/sensorloop/entrypoint.py"]
