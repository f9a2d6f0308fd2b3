const api = document.getElementById("api");
SwaggerUIBundle({
  domNode: api,
  url: api.dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = api.dataset.csrf;
    return request;
  },
});
