"""An event loop on virtual time, whose tasks belong to processes that can be frozen or killed."""

import asyncio
import contextvars
import heapq
from itertools import count

PROCESS = contextvars.ContextVar("process", default=None)


class Process:
    """It dies once it has taken `steps_left` more steps, if that is set."""

    def __init__(self, name):
        self.name = name
        self.alive = True
        self.steps_left = None
        self._tasks = {}
        self._held = None
        self._loop = asyncio.get_running_loop()

    def spawn(self, work):
        context = contextvars.copy_context()
        context.run(PROCESS.set, self)
        return self._loop.create_task(work, context=context)

    def kill(self):
        """Its tasks still unwind, but nothing that they do reaches the broker or the disk."""
        self.alive = False
        self.thaw()
        for task in list(self._tasks):
            task.cancel()

    def freeze(self):
        if self.alive and self._held is None:
            self._held = []

    def thaw(self):
        held, self._held = self._held or (), None
        self._loop._ready.extend(held)

    def step(self, handle):
        if self._held is not None:
            self._held.append(handle)
            return
        handle._run()
        if self.alive and self.steps_left is not None:
            self.steps_left -= 1
            if self.steps_left <= 0:
                self.kill()


class _Task(asyncio.Task):
    """asyncio keeps tasks in sets, whose order would otherwise depend on their addresses."""

    def __init__(self, number, work, **options):
        self._number = number
        super().__init__(work, **options)

    def __hash__(self):
        return self._number


class VirtualLoop(asyncio.BaseEventLoop):
    """When nothing is ready to run, the clock jumps to the next timer."""

    def __init__(self):
        super().__init__()
        self._now = 0.0
        self._timers = []
        self._numbers = count()

    def time(self):
        return self._now

    def call_at(self, when, callback, *arguments, context=None):
        timer = asyncio.TimerHandle(when, callback, arguments, self, context)
        heapq.heappush(self._timers, (when, next(self._numbers), timer))
        return timer

    def create_task(self, work, *, name=None, context=None, **_):
        task = _Task(next(self._numbers), work, loop=self, name=name, context=context)
        if process := context.get(PROCESS) if context else PROCESS.get():
            process._tasks[task] = None
            task.add_done_callback(process._tasks.pop)
        return task

    def run_in_executor(self, executor, function, *arguments):
        done = self.create_future()
        done.set_result(function(*arguments))
        return done

    def _write_to_self(self):
        """No other thread has to wake this loop."""

    def _run_once(self):
        ready = self._ready
        while not ready and not self._stopping:
            when, _, timer = heapq.heappop(self._timers)
            if not timer.cancelled():
                self._now = max(self._now, when)
                ready.append(timer)
        for _ in range(len(ready)):
            handle = ready.popleft()
            if handle.cancelled():
                continue
            if process := handle._context.get(PROCESS):
                process.step(handle)
            else:
                handle._run()
