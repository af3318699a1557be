extends: doc
mcp:
  stats: { command: node, args: [mcp-server.mjs] }
agents:
  writer: { tools: [stats.usge] }
