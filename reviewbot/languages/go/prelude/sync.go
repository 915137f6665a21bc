package sync

type Locker interface {
	Lock()
	Unlock()
}

type Mutex struct{}

func (*Mutex) Lock()
func (*Mutex) TryLock() bool
func (*Mutex) Unlock()

type RWMutex struct{}

func (*RWMutex) Lock()
func (*RWMutex) TryLock() bool
func (*RWMutex) Unlock()
func (*RWMutex) RLock()
func (*RWMutex) RLocker() Locker
func (*RWMutex) RUnlock()
func (*RWMutex) TryRLock() bool

func OnceValue[T any](func() T) func() T
func OnceValues[A, B any](func() (A, B)) func() (A, B)
