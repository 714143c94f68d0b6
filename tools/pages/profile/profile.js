// The data that cudalab/profile_page.py writes. Every time in it is an estimate.

/**
 * @typedef {{bytes: number, offsets: (number | null)[]}} Request
 *
 * @typedef {object} Line
 * @property {string} file empty for a library's code
 * @property {number} line
 * @property {string} source
 * @property {number} share of the kernel's time
 * @property {string[]} cells one for each of the kernel's headings
 * @property {Request | null} globalRequest the one that wasted most
 * @property {Request | null} sharedRequest
 *
 * @typedef {object} Kernel
 * @property {string} name
 * @property {number} launches
 * @property {number | null} microseconds null if it was built with -G
 * @property {string} time the same in words
 * @property {string | null} limit
 * @property {{kind: string, operations: number, bytes: number}} arithmetic the bytes are DRAM's
 * @property {string} facts
 * @property {string[]} advice
 * @property {string[]} headings
 * @property {Line[]} lines in order of file and number
 * @property {Line} total
 *
 * @typedef {object} Span one operation, with its times in microseconds
 * @property {string} name
 * @property {string} kind
 * @property {string} stream
 * @property {number} start
 * @property {number} end
 * @property {string} about
 *
 * @typedef {object} Profile
 * @property {string} title
 * @property {string} card
 * @property {string} aboutEstimates
 * @property {string} aboutCounts
 * @property {number} bytesPerSecond
 * @property {Record<string, number>} roofs operations per second, for each kind of arithmetic
 * @property {Kernel[]} kernels
 * @property {Span[]} spans
 * @property {number} spansLeftOut
 * @property {Record<string, string>} files
 */

/** A kernel has the same number wherever the page shows it. @param {Profile} profile @param {Kernel} kernel */
export function numberOf(profile, kernel) {
  return profile.kernels.indexOf(kernel) + 1;
}
