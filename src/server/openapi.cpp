#include "server/openapi.h"

#include <nlohmann/json.hpp>

namespace interlock::server {
namespace {

constexpr const char* kComponents = R"({
  "schemas": {"Error": {"type": "object", "required": ["error"], "properties": {"error": {"type": "string"}}}},
  "securitySchemes": {
    "token": {"type": "http", "scheme": "bearer"},
    "password": {"type": "http", "scheme": "basic", "description": "Any name, with the token as the password."}}})";

Json content_of(const Payload& payload) { return {{payload.type, {{"schema", Json::parse(payload.schema)}}}}; }

Json parameters_of(const Route& route) {
  const Json text{{"type", "string"}};
  Json parameters = Json::array();
  for (std::size_t open = 0; (open = route.path.find('{', open + 1)) != std::string::npos;) {
    const std::string name = route.path.substr(open + 1, route.path.find('}', open) - open - 1);
    parameters.push_back({{"name", name}, {"in", "path"}, {"required", true}, {"schema", text}});
  }
  for (const auto& [name, help] : route.query)
    parameters.push_back({{"name", name}, {"in", "query"}, {"description", help}, {"schema", text}});
  return parameters;
}

// "POST /v1/reports/{id}" becomes "post_v1_reports_id".
std::string identifier_of(const Route& route) {
  std::string name;
  for (const unsigned char c : route.method + route.path) {
    if (c != '{' && c != '}') name += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  }
  return name;
}

Json operation_of(const Route& route, bool is_guarded) {
  Json operation{
      {"operationId", identifier_of(route)}, {"summary", route.summary}, {"parameters", parameters_of(route)}};
  Json responses{{"200", {{"description", "Done"}}}};
  if (!route.response.schema.empty()) responses["200"]["content"] = content_of(route.response);
  const auto may_fail = [&](const char* status, const char* meaning) {
    responses[status] = {{"description", meaning},
                         {"content", content_of({R"({"$ref": "#/components/schemas/Error"})"})}};
  };
  if (!route.request.schema.empty()) {
    operation["requestBody"] = {{"required", true}, {"content", content_of(route.request)}};
    may_fail("400", "The request is malformed");
    may_fail("413", "The body or the batch is too large");
  }
  if (is_guarded) {
    operation["security"] = Json::parse(R"([{"token": []}, {"password": []}])");
    may_fail("401", "The token is missing or wrong");
  }
  may_fail("403", "The Host or the Origin is foreign");
  may_fail("429", "The server is full, and did nothing; try again after Retry-After seconds");
  may_fail("default", "Another error");
  operation["responses"] = responses;
  return operation;
}

}  // namespace

Json openapi_document(const Routes& routes, bool has_token) {
  Json document{{"openapi", "3.1.0"}, {"info", {{"title", "Interlock"}, {"version", "1"}}}};
  for (const Route& route : routes) {
    const std::string method = identifier_of(route).substr(0, route.method.size());
    document["paths"][route.path][method] = operation_of(route, has_token && route.needs_token);
  }
  document["components"] = Json::parse(kComponents);
  return document;
}

}  // namespace interlock::server
