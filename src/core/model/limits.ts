export const MAX_FILE_BYTES = 128 * 1024 * 1024;
export const MAX_TASKS = 200_000;
export const MAX_FRONTMATTER_BYTES = 256 * 1024;
export const MAX_YAML_DEPTH = 64;
