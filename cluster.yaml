# An autoscaling cluster on AWS: a CPU head for the driver, and up to eight spot GPU workers.
# Put in your security group, then, from this folder: ray up cluster.yaml. See docs/clusters.md.
cluster_name: ses-ray
max_workers: 8
idle_timeout_minutes: 2

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  container_name: ses-ray
  head_image: rayproject/ray:2.61.0-py311-cpu
  worker_image: rayproject/ray:2.61.0-py311-gpu

head_node_type: head
available_node_types:
  head:
    # No solver runs here, so a problem that exhausts memory cannot take the driver with it.
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      # Required: the group that Ray would make instead opens SSH to the world. Yours should admit
      # all traffic from its own members, and SSH from your address.
      SecurityGroupIds: &groups [sg-YOUR-GROUP]
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150, VolumeType: gp3}
  gpu-spot:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 4, GPU: 1}
    node_config:
      InstanceType: g5.xlarge
      InstanceMarketOptions: {MarketType: spot}
      SecurityGroupIds: *groups
      BlockDeviceMappings: *disk

file_mounts:
  /tmp/ses-ray-source: .
rsync_exclude: [.git]
rsync_filter: [.gitignore]

# From a copy, since pip writes into the folder that it builds.
setup_commands:
  - rm -rf ~/ses-ray-build && cp -r /tmp/ses-ray-source ~/ses-ray-build && pip install ~/ses-ray-build "ray==2.61.0"
head_setup_commands:
  - pip install boto3

head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --object-manager-port=8076 --dashboard-host=127.0.0.1
    --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379 --object-manager-port=8076 --disable-usage-stats
