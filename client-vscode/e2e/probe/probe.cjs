// Stands in for a chat model: calls our MCP tool through the editor's own support.
const vscode = require("vscode");

exports.activate = () =>
  vscode.commands.registerCommand("probe.restore", async () => {
    const find = () => vscode.lm.tools.find((tool) => tool.name.endsWith("checkpoint_restore"));
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 200));
    const result = await vscode.lm.invokeTool(find().name, { input: {}, toolInvocationToken: undefined });
    vscode.window.showInformationMessage(`Tool said: ${result.content.map((part) => part.value).join(" ")}`);
  });
