# Adds Lix's maps to docker-compose.yml. LIX_FOLDER holds Lix's levels and images.
x-lix: &lix
  environment:
    LIXRACE_LIX: /lix
  volumes:
    - ${LIX_FOLDER:?name the folder with levels and images}:/lix:ro

services:
  server1: *lix
  server2: *lix
