FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --system --create-home --home-dir /data realmwar

USER realmwar
ENV REALMWAR_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["realmwar"]
CMD ["serve", "--host", "0.0.0.0"]
