const http = require("http");

const server = http.createServer((request, response) => {
  if (request.method !== "GET" || !request.url.startsWith("/hello/")) {
    response.writeHead(404).end();
    return;
  }
  const body = JSON.stringify({ message: "Hello", name: request.url.slice("/hello/".length) });
  response.writeHead(200, {
    "Content-Type": "application/json",
    "Content-Length": Buffer.byteLength(body),
  });
  response.end(body);
});
server.listen(0, "127.0.0.1", () => console.log(`${server.address().port}`));
