# What the bridge uses of src/script_interface.

from libc.stdint cimport int64_t, uint8_t, uint64_t, uintptr_t
from libcpp cimport bool as cpp_bool
from libcpp.memory cimport shared_ptr
from libcpp.optional cimport optional
from libcpp.string cimport string
from libcpp.utility cimport pair
from libcpp.vector cimport vector


cdef extern from "base/error.hpp" namespace "doppio" nogil:
    cdef enum class ErrorKind(uint8_t):
        invalid_value
        invalid_argument
        wrong_class
        invalid_state
        invalid_index
        simulation
        gpu
        no_device
        unsupported_architecture
        home_not_found
        out_of_memory
        file
        internal

    cdef cppclass FailedCall:
        string library
        string call
        int status

    cdef cppclass Error:
        const FailedCall& failed_call()
        ErrorKind kind()
        const char* what()

    Error current_error()


cdef extern from "script_interface/object/object.hpp" namespace "doppio::script" nogil:
    cdef enum class Dtype(uint8_t):
        boolean
        integer
        real

    cdef cppclass Shape:
        size_t size() const
        size_t operator[](size_t) const
        void push_back(size_t)

    cdef cppclass Array:
        @staticmethod
        Array borrow(Dtype, Shape, const void*)
        Dtype dtype() const
        const Shape& shape() const
        const void* data() const
        size_t size_bytes() const

    cdef enum class ValueKind(uint8_t):
        none
        boolean
        integer
        real
        text
        array
        object
        list
        record

    cdef cppclass Class

    cdef cppclass Object:
        const Class& class_info()

    cdef cppclass Value:
        Value()
        Value(cpp_bool)
        Value(int64_t)
        Value(double)
        Value(string)
        Value(Array)
        Value(shared_ptr[Object])
        Value(vector[Value])
        Value(vector[pair[string, Value]])
        ValueKind kind() const
        const T& get "as"[T]() const

    cdef cppclass Field:
        string name
        string help
        optional[Value] fallback
        string summary() const

    cdef cppclass Method:
        string name
        string help
        vector[Field] arguments

    cdef cppclass Parameter:
        Field field
        const Method* get
        const Method* set

    cdef cppclass Class:
        string name
        string help
        string attribute
        const Method* constructor
        vector[Parameter] parameters
        vector[const Method*] methods


cdef extern from "script_interface/object/spelling.hpp" namespace "doppio::script" nogil:
    string spelling_hint(string, vector[string])


cdef extern from "script_interface/object/warnings.hpp" namespace "doppio::script" nogil:
    string take_warning()


cdef extern from "script_interface/classes/registry.hpp" namespace "doppio::script" nogil:
    cdef cppclass Registry:
        vector[string] names(string) const

    const Registry& script_classes()


cdef extern from "script_interface/dispatch/launcher.hpp" namespace "doppio::script" nogil:
    const char* claim_variable


cdef extern from "script_interface/dispatch/process.hpp" namespace "doppio::script" nogil:
    cdef cppclass Dispatcher

    cdef cppclass Process:
        Dispatcher* dispatcher
        cpp_bool started_mpi
        string claim

    void leave_job()


cdef extern from "state/callback.hpp" namespace "doppio" nogil:
    cdef cppclass Vec3d:
        double x, y, z

    cdef cppclass SharedRows:
        size_t count
        shared_ptr[void] memory
        int device
        uintptr_t stream

    cdef cppclass CallbackFrame:
        Vec3d edges
        double time
        uint64_t step
        cpp_bool wants_energy
        SharedRows positions
        SharedRows forces
        double energy


cdef extern from "script_interface/dispatch/callback_hook.hpp" namespace "doppio::script" nogil:
    void set_callback_hook(cpp_bool (*)(int64_t, CallbackFrame&) noexcept nogil)
    cpp_bool is_in_callback()


cdef extern from "_signals.hpp" namespace "doppio::python" nogil:
    cdef cppclass Poll "std::function<bool()>":
        pass

    Poll watch_signals()
    Poll watch_ending_signal(int*)
    void watch_signal(int)
    void forget_signal()
    void defer_signal(int)
    void resume_signal()


ctypedef vector[pair[string, Value]] Keywords
