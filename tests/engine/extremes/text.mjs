export const lines = (count, line) => `${Array.from({ length: count }, (_, i) => line(i)).join("\n")}\n`;
export const output = (value) => `output "o" {\n  value = ${value}\n}\n`;
export const resource = (name, body = "") => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
