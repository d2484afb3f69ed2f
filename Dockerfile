ARG BASE=node:22-bookworm-slim

FROM $BASE AS build
WORKDIR /build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
# TypeScript is an optional peer of @colyseus/schema, so pruning keeps it. Nothing that runs here loads it.
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && rm -r node_modules/typescript node_modules/.bin/ts*

FROM $BASE
WORKDIR /app
COPY --from=build /build/package.json ./package.json
COPY --from=build /build/node_modules ./node_modules
COPY --from=build /build/dist ./dist
COPY --from=build /build/maps ./maps
COPY deploy/health-check.js ./health-check.js
RUN install -d -o node -g node /data && ln -s /app/dist/server/cli/main.js /usr/local/bin/lixrace
ENV NODE_ENV=production LIXRACE_HOST=0.0.0.0 LIXRACE_PORT=2567 LIXRACE_DATA=/data LIXRACE_URL_FILE=/dev/shm/lixrace-url
# `docker stop` kills after 10 seconds, unless it is told to wait longer.
ENV LIXRACE_DRAIN_SECONDS=4
# Left to itself, glibc holds on to the memory that worker threads have used for large maps.
ENV MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=1048576
USER node
VOLUME /data
EXPOSE 2567
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["node", "/app/health-check.js"]
ENTRYPOINT ["lixrace"]
CMD ["serve"]
