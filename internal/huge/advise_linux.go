package huge

import "syscall"

// advise asks for huge pages. A kernel that has none refuses, which does no harm.
func advise(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
