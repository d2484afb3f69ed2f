# Adds HTTPS to docker-compose.yml. TLS_FOLDER holds fullchain.pem and privkey.pem.
services:
  proxy:
    ports:
      - "${PROXY_TLS_PORT:-443}:8443"
    environment:
      PROXY_TLS_LISTEN: "8443"
    volumes:
      - ./deploy/nginx/tls.conf.template:/etc/nginx/templates/tls.conf.template:ro
      - ${TLS_FOLDER:?name the folder with the certificate}:/etc/nginx/tls:ro
