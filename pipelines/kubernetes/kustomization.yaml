# kubectl apply -k pipelines/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [shards.yaml]

# A secret, since it has the cameras' passwords. Its name follows its content, so a change restarts the pods.
secretGenerator:
  - name: facekit-site
    files: [site.toml]

images:
  - name: facekit
    newName: localhost/facekit
    newTag: latest
