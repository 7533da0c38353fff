name: shop
services:
  web:
    build: .
    image: shop:latest
    container_name: shop-web
    command: echo $$HOME
    ports: ["3000:3000"]
    depends_on: [db]
  worker:
    image: shop
  db:
    image: postgres
    ports: ["5432:5432"]
    volumes: ["data:/data", "fixtures:/fixtures"]
volumes:
  data: { name: pgdata }
  fixtures: { external: true }
