#include "script_interface/dispatch/launcher.hpp"

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <string>

namespace doppio::script {
namespace {

using Variables = std::map<std::string, std::string>;

Launcher launcher_in(Variables variables) {
  return find_launcher([&](char const* name) { return variables[name]; }).value_or(Launcher{});
}

TEST(Launcher, IsKnownByItsTaskCount) {
  EXPECT_EQ(launcher_in({{"OMPI_COMM_WORLD_SIZE", "4"}}).task_count, 4);
  EXPECT_EQ(launcher_in({{"PMI_SIZE", "3"}}).task_count, 3);
  EXPECT_EQ(launcher_in({{"SLURM_NTASKS", "8"}, {"SLURM_STEP_NUM_TASKS", "2"}}).task_count, 2);
}

TEST(Launcher, IsAbsentFromThePlainShellOfABatchJob) {
  EXPECT_EQ(launcher_in({{"SLURM_JOB_ID", "7"}, {"SLURM_NTASKS", "8"}}).task_count, 0);
}

TEST(Launcher, MpirunWinsOverTheSrunThatStartedItsDaemons) {
  Variables const variables{{"SLURM_STEP_NUM_TASKS", "2"}, {"OMPI_COMM_WORLD_SIZE", "64"}};
  EXPECT_EQ(launcher_in(variables).task_count, 64);
}

TEST(Launcher, IsIgnoredByTheChildOfATaskButNotByANewLaunch) {
  Variables variables{
      {"OMPI_COMM_WORLD_SIZE", "4"}, {"PMIX_NAMESPACE", "1"}, {"SLURM_STEP_NUM_TASKS", "2"}};
  variables[claim_variable] = launcher_in(variables).task_identity;
  EXPECT_EQ(launcher_in(variables).task_count, 0);
  variables["PMIX_NAMESPACE"].push_back('2');
  EXPECT_EQ(launcher_in(variables).task_count, 4);
}

}  // namespace
}  // namespace doppio::script
