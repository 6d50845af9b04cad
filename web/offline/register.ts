export function workOffline(): void {}
