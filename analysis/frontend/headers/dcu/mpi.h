// The MPI calls that host code makes around its launches. Most take any arguments: what matters is
// that the statement around the call compiles.
#pragma once

#define MPI_VERSION 3
#define MPI_SUCCESS 0
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_ERROR_STRING 256
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

typedef int MPI_Comm, MPI_Datatype, MPI_Errhandler, MPI_File, MPI_Group, MPI_Info, MPI_Op,
    MPI_Request, MPI_Win;
typedef long MPI_Aint, MPI_Offset;
struct MPI_Status {
  int MPI_SOURCE, MPI_TAG, MPI_ERROR;
};

extern const MPI_Comm MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL;
extern const MPI_Datatype MPI_BYTE, MPI_CHAR, MPI_UNSIGNED_CHAR, MPI_SHORT, MPI_UNSIGNED_SHORT,
    MPI_INT, MPI_UNSIGNED, MPI_LONG, MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_LONG_LONG_INT,
    MPI_UNSIGNED_LONG_LONG, MPI_FLOAT, MPI_DOUBLE, MPI_LONG_DOUBLE, MPI_C_BOOL, MPI_CXX_BOOL,
    MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_INT8_T,
    MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T,
    MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_2INT, MPI_DATATYPE_NULL;
extern const MPI_Op MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_MINLOC, MPI_MAXLOC, MPI_LAND, MPI_LOR,
    MPI_BAND, MPI_BOR, MPI_BXOR;
extern const int MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_PROC_NULL, MPI_UNDEFINED, MPI_INFO_NULL,
    MPI_REQUEST_NULL, MPI_COMM_TYPE_SHARED, MPI_ERRORS_RETURN, MPI_ERRORS_ARE_FATAL, MPI_ORDER_C,
    MPI_ORDER_FORTRAN, MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
    MPI_THREAD_MULTIPLE, MPI_MODE_CREATE, MPI_MODE_RDONLY, MPI_MODE_WRONLY, MPI_LOCK_SHARED,
    MPI_LOCK_EXCLUSIVE;

int MPI_Comm_rank(MPI_Comm, int *rank);
int MPI_Comm_size(MPI_Comm, int *size);
int MPI_Get_count(const MPI_Status *, MPI_Datatype, int *count);
double MPI_Wtime();

#define __DCU_MPI(name) template <class... Arguments> int MPI_##name(Arguments...)
__DCU_MPI(Abort);
__DCU_MPI(Allgather);
__DCU_MPI(Allgatherv);
__DCU_MPI(Alloc_mem);
__DCU_MPI(Allreduce);
__DCU_MPI(Alltoall);
__DCU_MPI(Alltoallv);
__DCU_MPI(Barrier);
__DCU_MPI(Bcast);
__DCU_MPI(Bsend);
__DCU_MPI(Cancel);
__DCU_MPI(Cart_coords);
__DCU_MPI(Cart_create);
__DCU_MPI(Cart_get);
__DCU_MPI(Cart_rank);
__DCU_MPI(Cart_shift);
__DCU_MPI(Cart_sub);
__DCU_MPI(Comm_create);
__DCU_MPI(Comm_dup);
__DCU_MPI(Comm_free);
__DCU_MPI(Comm_group);
__DCU_MPI(Comm_set_errhandler);
__DCU_MPI(Comm_split);
__DCU_MPI(Comm_split_type);
__DCU_MPI(Dims_create);
__DCU_MPI(Error_string);
__DCU_MPI(Exscan);
__DCU_MPI(File_close);
__DCU_MPI(File_open);
__DCU_MPI(File_read);
__DCU_MPI(File_read_all);
__DCU_MPI(File_read_at);
__DCU_MPI(File_set_view);
__DCU_MPI(File_write);
__DCU_MPI(File_write_all);
__DCU_MPI(File_write_at);
__DCU_MPI(Finalize);
__DCU_MPI(Finalized);
__DCU_MPI(Free_mem);
__DCU_MPI(Gather);
__DCU_MPI(Gatherv);
__DCU_MPI(Get);
__DCU_MPI(Get_address);
__DCU_MPI(Get_processor_name);
__DCU_MPI(Get_version);
__DCU_MPI(Group_free);
__DCU_MPI(Group_incl);
__DCU_MPI(Iallreduce);
__DCU_MPI(Ialltoall);
__DCU_MPI(Ibarrier);
__DCU_MPI(Ibcast);
__DCU_MPI(Info_create);
__DCU_MPI(Info_free);
__DCU_MPI(Info_set);
__DCU_MPI(Init);
__DCU_MPI(Init_thread);
__DCU_MPI(Initialized);
__DCU_MPI(Iprobe);
__DCU_MPI(Irecv);
__DCU_MPI(Isend);
__DCU_MPI(Issend);
__DCU_MPI(Op_create);
__DCU_MPI(Op_free);
__DCU_MPI(Probe);
__DCU_MPI(Put);
__DCU_MPI(Recv);
__DCU_MPI(Recv_init);
__DCU_MPI(Reduce);
__DCU_MPI(Reduce_scatter);
__DCU_MPI(Request_free);
__DCU_MPI(Scan);
__DCU_MPI(Scatter);
__DCU_MPI(Scatterv);
__DCU_MPI(Send);
__DCU_MPI(Send_init);
__DCU_MPI(Sendrecv);
__DCU_MPI(Sendrecv_replace);
__DCU_MPI(Ssend);
__DCU_MPI(Start);
__DCU_MPI(Startall);
__DCU_MPI(Test);
__DCU_MPI(Testall);
__DCU_MPI(Testany);
__DCU_MPI(Type_commit);
__DCU_MPI(Type_contiguous);
__DCU_MPI(Type_create_resized);
__DCU_MPI(Type_create_struct);
__DCU_MPI(Type_create_subarray);
__DCU_MPI(Type_free);
__DCU_MPI(Type_size);
__DCU_MPI(Type_vector);
__DCU_MPI(Wait);
__DCU_MPI(Waitall);
__DCU_MPI(Waitany);
__DCU_MPI(Win_allocate);
__DCU_MPI(Win_create);
__DCU_MPI(Win_fence);
__DCU_MPI(Win_flush);
__DCU_MPI(Win_free);
__DCU_MPI(Win_lock);
__DCU_MPI(Win_unlock);
