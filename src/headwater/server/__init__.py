"""The HTTP API and the web app: thin routers over the store and the walks."""
