# Adds HTTPS to docker-compose.yml, and sends plain HTTP there.
# TLS_FOLDER/TLS_SUBFOLDER holds fullchain.pem and privkey.pem, which may be links to anywhere in TLS_FOLDER.
services:
  proxy:
    ports:
      - "${PROXY_TLS_PORT:-443}:8443"
    environment:
      PROXY_TLS_LISTEN: "8443"
      PROXY_TLS_SUBFOLDER: ${TLS_SUBFOLDER:-.}
      PROXY_PUBLIC_URL: ${LIXRACE_PUBLIC_URL:?name the address with https}
      PROXY_PLAIN_CLIENTS: 172.29.57.20/31
    volumes:
      - ./deploy/nginx/redirect.conf.template:/etc/nginx/templates/default.conf.template:ro
      - ./deploy/nginx/tls.conf.template:/etc/nginx/templates/tls.conf.template:ro
      - ${TLS_FOLDER:?name the folder with the certificate}:/etc/nginx/tls:ro
