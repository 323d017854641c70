package huge

import "syscall"

// advise asks for huge pages. A kernel that has none refuses, which does no harm.
func advise(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }

// populate maps ordinary pages in one call. A kernel before 5.14 refuses, and maps them as they are touched.
func populate(memory []byte) {
	const populateWrite = 23
	_ = syscall.Madvise(memory, populateWrite)
}
