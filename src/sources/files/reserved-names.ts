/** The start of a file's name that Windows takes for a device, whatever follows its first dot. */
export const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;
