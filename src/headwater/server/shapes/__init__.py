"""What the API sends. The OpenAPI document, and from it the web app's types, come from these."""
